import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createLineFactory, toJsonl } from '../../tests/sessions/lines.ts'
import { createTextGenerator } from '../text.ts'

const DAY_MS = 86_400_000

/**
 * Writes conversations `startIndex` to `endIndex` (exclusive) and returns their size in bytes. Each has four turns in
 * Korean and English, with Zipf-distributed words. At 45 kB, each is a quarter of the size of a real transcript of
 * three short turns, which favors grep.
 */
export function writeCorpus(claudeConfig: string, startIndex: number, endIndex: number): number {
  const { random, english, korean, createSentence } = createTextGenerator()
  let bytes = 0
  for (let index = startIndex; index < endIndex; index++) {
    const id = `${(Math.imul(index + 1, 2654435761) >>> 0).toString(16).padStart(8, '0')}-0000-4000-8000-000000000000`
    const lines = createLineFactory(id, { cwd: `/work/project-${index % 40}` })
    const timestampMs = Date.now() - DAY_MS - random() * 365 * DAY_MS
    const words = index % 2 ? korean : english
    const turns = [0, 1, 2, 3].flatMap((turn) => [
      lines.prompt(createSentence(words, 15), timestampMs + turn * 60_000),
      lines.blob(7_000),
      lines.toolUse(`tool${turn}`, 'Read', { file_path: 'src/app.ts' }, timestampMs + turn * 60_000),
      lines.toolResult(`tool${turn}`, createSentence(english, 200), timestampMs + turn * 60_000),
      lines.reply(`${createSentence(words, 70)} ${createSentence(english, 30)}`, timestampMs + turn * 60_000),
    ])
    if (index % 200 === 7) turns.push(lines.reply('A quokka smiled.', timestampMs + 300_000))
    if (index % 50 === 3) turns.push(lines.reply('부분환불을 처리했어요.', timestampMs + 300_000))
    const content = toJsonl(...turns, lines.title(createSentence(words, 5)))
    const directory = join(claudeConfig, 'projects', `-work-project-${index % 40}`)
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, `${id}.jsonl`), content)
    bytes += Buffer.byteLength(content)
  }
  return bytes
}
