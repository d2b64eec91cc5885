#!/usr/bin/env node
import { parseArguments } from './arguments.js';
import { runProgram } from './program.js';

await runProgram(async () => {
  const invocation = parseArguments(process.argv.slice(2));
  await invocation?.command.run(invocation.given, invocation.operands);
});
