import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { printStderr, promptUser } from '../../cli/output.ts'

const messages = getMessages('voice', 'setupPrompts')

/**
 * Prints `options` as `[value, label]` pairs and prompts until the input is a number, a value, or empty for
 * `defaultValue`.
 */
export async function promptForOption(
  title: string,
  options: [string, string][],
  defaultValue: string,
): Promise<string> {
  printStderr(`\n${title}`)
  for (const [index, [, label]] of options.entries()) printStderr(`${String(index + 1).padStart(3)}. ${label}`)
  for (;;) {
    const answer = (
      await promptUser(
        messages.numberPrompt({ defaultValue: options.findIndex(([value]) => value === defaultValue) + 1 }),
      )
    )?.trim()
    if (answer === undefined) throw new UserError(messages.inputEnded())
    const [selected] =
      options[Number(answer) - 1] ?? options.find(([value]) => value === (answer || defaultValue)) ?? []
    if (selected !== undefined) return selected
  }
}

/** Prompts without echoing the input. Resolves to undefined for empty input. */
export function promptForSecret(prompt: string): Promise<string | undefined> {
  const nullStream = new Writable({ write: (_chunk, _encoding, done) => done() })
  const terminal = createInterface({ input: process.stdin, output: nullStream, terminal: true })
  process.stderr.write(`${prompt} `)
  terminal.once('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(undefined))
    terminal.once('line', (line) => {
      resolve(line.trim() || undefined)
      printStderr('')
      terminal.close()
    })
  })
}
