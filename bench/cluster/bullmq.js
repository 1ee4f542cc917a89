// BullMQ's side of the cluster suite: bullmq.js WORKLOAD key=value...
// start.sh gives it a server. With worker=apart the worker has a process, and so an event loop, of its own.
'use strict';

const { fork } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { Queue, QueueEvents, Worker } = require('bullmq');

const NOT_OFFERED = 77;
const words = process.argv.slice(2).filter((word) => word.includes('='));
const workload = process.argv.slice(2).find((word) => !word.includes('='));
const params = Object.fromEntries(words.map((word) => word.split('=')));
const param = (key, fallback) => Number(params[key] ?? fallback);
const connection = { host: '127.0.0.1', port: Number(new URL(process.env.REDIS_URL).port) };

function startWorker() {
  const worker = new Worker('bench', async (job) => job.data, { connection, concurrency: param('workers', 2) });
  return worker.waitUntilReady();
}

async function startWorkerApart() {
  const child = fork(__filename, ['serve', ...words]);
  await once(child, 'message');
}

async function serve() {
  await startWorker();
  process.on('disconnect', () => process.exit());
  process.send('ready');
}

const serverMicroseconds = () =>
  Number(fs.readFileSync(`/proc/${process.env.REDIS_PID}/schedstat`, 'utf8').split(' ')[0]) / 1000;

// One listener for all jobs, which costs less than waitUntilFinished and its call to the server for each.
function collector(events) {
  let awaited = { left: 0 };
  events.on('completed', ({ returnvalue }) => {
    awaited.sum += returnvalue;
    if (--awaited.left === 0) awaited.resolve(awaited.sum);
  });
  return (count) => new Promise((resolve) => (awaited = { left: count, sum: 0, resolve }));
}

// Each job echoes its priority.
async function runBatch(queue, collect, count) {
  const priorities = Array.from({ length: count }, () => 1 + Math.floor(Math.random() * param('priorities', 1)));
  const results = collect(count);
  if (count === 1) {
    await queue.add('echo', priorities[0], { priority: priorities[0] });
  } else {
    for (let from = 0; from < count; from += 1000) {
      const chunk = priorities.slice(from, from + 1000);
      await queue.addBulk(chunk.map((priority) => ({ name: 'echo', data: priority, opts: { priority } })));
    }
  }
  if ((await results) !== priorities.reduce((sum, priority) => sum + priority)) throw new Error('wrong results');
}

async function runBatches(jobs, batch) {
  // The event stream must not be trimmed ahead of its reader.
  const queue = new Queue('bench', { connection, streams: { events: { maxLen: 1000000 } } });
  const events = new QueueEvents('bench', { connection, lastEventId: '0' });
  const collect = collector(events);
  await Promise.all([events.waitUntilReady(), params.worker === 'apart' ? startWorkerApart() : startWorker()]);

  const run = async (count) => {
    for (let done = 0; done < count; done += batch) await runBatch(queue, collect, Math.min(batch, count));
  };
  await run(batch === 1 ? 2000 : 5000); // Warms the compiler up.
  const start = { wall: performance.now(), server: serverMicroseconds() };
  await run(jobs);
  console.log(`us ${((performance.now() - start.wall) * 1000) / jobs}`);
  console.log(`server ${(serverMicroseconds() - start.server) / jobs}`);
  process.exit();
}

if (workload === 'serve') serve();
else if (workload === 'stream') runBatches(param('jobs', 20000), param('jobs', 20000));
else if (workload === 'round-trip') runBatches(param('jobs', 2000), 1);
else process.exit(NOT_OFFERED);
