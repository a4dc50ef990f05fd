import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { createLineFactory, toJsonl } from '../../tests/sessions/lines.ts'

const createText = (repeatCount: number) =>
  '결제 모듈을 고쳤어요. The "retry" path now waits for the lock.\n'.repeat(repeatCount)

/**
 * Writes `count` finished transcripts of about `bytes` each. As in real ones, most bytes are attachments and request
 * logs.
 */
export function writeTranscripts(claudeConfig: string, count: number, bytes: number) {
  for (let index = 0; index < count; index++) {
    const id = randomUUID()
    const directory = join(claudeConfig, 'projects', `-work-project${index % 25}`)
    const line = createLineFactory(id, { cwd: `/work/project${index % 25}`, promptId: randomUUID() })
    const turn = toJsonl(
      line.prompt(createText(2)),
      { ...line.attachment(0), rendered: createText(200) },
      {
        ...line.blob(0),
        body: Array.from({ length: 120 }, (_, n) => ({ name: `tool${n}`, description: createText(2) })),
      },
      line.toolUse('t1', 'Bash', { command: 'npm test' }),
      line.toolStarted('t1'),
      line.toolResult('t1', createText(30)),
      line.title(`Fix the checkout, part ${index}`),
      line.blob(1_300),
      line.reply(createText(8)),
      line.turnEnded(),
    )
    mkdirSync(directory, { recursive: true })
    appendFileSync(join(directory, `${id}.jsonl`), turn.repeat(Math.ceil(bytes / Buffer.byteLength(turn))))
  }
}

/** Returns the lines of a session that creates and then edits each of `fileCount` files of 400 lines. */
export function createEditLines(id: string, fileCount: number): object[] {
  const line = createLineFactory(id)
  const content = Array.from({ length: 400 }, (_, index) => `export const value${index} = ${index}\n`).join('')
  const structuredPatch = [
    { oldStart: 2, newStart: 2, lines: ['-export const value1 = 1', '+export const value1 = 2'] },
  ]
  return Array.from({ length: fileCount }, (_, index) => {
    const file_path = `/work/shop/src/file${index}.ts`
    return [
      line.toolUse(`w${index}`, 'Write', { file_path, content }),
      { ...line.toolResult(`w${index}`), toolUseResult: { type: 'create', content } },
      line.toolUse(`e${index}`, 'Edit', { file_path }),
      { ...line.toolResult(`e${index}`), toolUseResult: { structuredPatch, originalFile: content } },
      line.blob(20_000),
    ]
  }).flat()
}
