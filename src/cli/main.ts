#!/usr/bin/env node
import { runCommand } from './arguments.js';
import { runProgram } from './program.js';

void runProgram(() => runCommand(process.argv.slice(2)));
