/** What a hunt asks of a thread. */
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { takeCensus, type Batch, type Census } from './census.js';
import { runTrial, type Trial } from './trial.js';

export type Job = Batch | { readonly rule: LifeRule; readonly d: number };
export type JobResult = Census | { readonly rule: string; readonly trial: Trial };

export function doJob(job: Job): JobResult {
  if ('config' in job) return takeCensus(job);
  return { rule: formatRule(job.rule), trial: runTrial(job.rule, job.d) };
}
