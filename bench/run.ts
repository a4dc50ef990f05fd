// `npm run bench [-- NAME...]` prints a Markdown table from every NAME.bench.ts here.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { type BenchmarkRow, formatBenchmarkRow, TABLE_HEADER } from './report.ts'

const ROWS_ONLY_FLAG = '--rows-only'

const flags = process.argv.slice(2).filter((argument) => argument.startsWith('-'))
const requestedNames = process.argv.slice(2).filter((argument) => !argument.startsWith('-'))
const names = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? [])
const unknownNames = requestedNames.filter((name) => !names.includes(name))
if (unknownNames.length > 0) {
  console.error(`Unknown benchmark ${unknownNames.join(', ')}. Expected one of: ${names.join(', ')}.`)
  process.exit(2)
}

if (process.argv.includes(ROWS_ONLY_FLAG)) {
  const rows: BenchmarkRow[] = await (await import(`./${requestedNames[0]}.bench.ts`)).default()
  for (const row of rows) console.log(formatBenchmarkRow(row))
  process.exit()
}

console.log(`Node ${process.version}\n\n${TABLE_HEADER}`)
for (const name of requestedNames.length > 0 ? requestedNames : names) {
  // Each benchmark runs in a new process, since spawning is slower from a process with a large heap.
  const [code] = await once(fork(import.meta.filename, [name, ROWS_ONLY_FLAG, ...flags]), 'exit')
  if (code === 0) continue
  console.error(`The bench ${name} failed.`)
  process.exitCode = 1
}
