import { stripControlCharacters } from '../../common/visible-text.ts'

/** Writes `line` to stdout. Strips control characters, since much of the output is untrusted. */
export function printLine(line: string): void {
  process.stdout.write(`${stripControlCharacters(line)}\n`)
}

const toUnicodeEscape = (codeUnit: string): string => `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, '0')}`

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined)
  // JSON escapes only C0 controls, but terminals also interpret C1 and bidi controls.
  process.stdout.write(`${json.replace(/[\u007f-\u009f\p{Bidi_Control}]/gu, toUnicodeEscape)}\n`)
}

/** Writes a progress or error message to stderr, with control characters stripped. */
export function printStderr(line: string): void {
  process.stderr.write(`${stripControlCharacters(line)}\n`)
}

/** Whether stdin is an interactive terminal. Always false in a command run by Bori's own Claude process. */
export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY) && !process.env.BORI_OWN
}

/** Shows `prompt` and reads one line. Resolves to undefined at end of input or when `signal` aborts. */
export async function promptUser(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
  const { createInterface } = await import('node:readline/promises')
  using terminal = createInterface({ input: process.stdin, output: process.stderr })
  terminal.once('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)))
  return await Promise.race([
    terminal.question(`${stripControlCharacters(prompt)} `, { signal }).catch(() => undefined),
    closed,
  ])
}

export const isYes = (answer: string | undefined): boolean => /^(y|yes|예|네|응|ㅇ|ㅛ)$/i.test(answer?.trim() ?? '')
