import { getMessages } from '../../common/localization.ts'
import { tokenizeCommand } from '../../platform/command-line.ts'
import { findProgram } from '../find-program.ts'
import { type Availability, createUnavailable, probeProgram } from './provider.ts'

const messages = getMessages('voice', 'command')

const EXAMPLE_COMMANDS = { stt: 'my-transcriber {path}', tts: 'my-voice --output {out} {text}' }

/** Returns the argv of a command setting, which is a command line or already a list. */
export function splitCommand(command: string | readonly string[]): string[] {
  return typeof command === 'string' ? tokenizeCommand(command).map(({ value }) => value) : [...command]
}

/** Replaces each `{name}` in `argv` in a single pass, so a value is never interpreted as a placeholder or an option. */
export function substitutePlaceholders(argv: readonly string[], values: Record<string, string>): string[] {
  return argv.map((arg) =>
    arg.replace(/\{(\w+)\}/g, (match, name: string, offset: number) => {
      const value = Object.hasOwn(values, name) ? (values[name] as string) : match
      return offset === 0 && value.startsWith('-') ? ` ${value}` : value
    }),
  )
}

/** Returns whether a shell would parse `{text}`: inside a `-c` script, or in any argument of a Windows shell. */
export function isTextParsedByShell(argv: readonly string[]): boolean {
  const hasTextPlaceholder = (arg?: string): boolean => arg?.includes('{text}') ?? false
  return argv.some((arg, index) => {
    const rest = argv.slice(index + 1)
    if (/(^|[\\/])(cmd|powershell|pwsh)(\.exe)?$|\.(cmd|bat)$/i.test(arg)) return rest.some(hasTextPlaceholder)
    if (!/(^|[\\/])(ba|da|z|k|fi|t?c)?sh(\.exe)?$/.test(arg)) return false
    const optionIndex = rest.findIndex((argument) => /^-[a-z]*c[a-z]*$/.test(argument))
    return optionIndex >= 0 && hasTextPlaceholder(rest.slice(optionIndex).find((argument) => !argument.startsWith('-')))
  })
}

/** Returns an available result if the user-defined `command` is complete, free of shell injection and installed. */
export function probeCommand<Implementation>(
  purpose: 'stt' | 'tts',
  command: string | readonly string[],
  environment: NodeJS.ProcessEnv,
  createImplementation: (path: string, args: string[]) => Implementation,
): Availability<Implementation> {
  const key = `audio.${purpose}.command`
  const [program, ...args] = splitCommand(command)
  const example = messages.example({ example: EXAMPLE_COMMANDS[purpose] })
  if (!program) return createUnavailable(messages.commandNotSet({ key }), example)
  if (purpose === 'stt' && !args.some((arg) => arg.includes('{path}'))) {
    return createUnavailable(messages.missingPathPlaceholder({ key }), example)
  }
  if (program.includes('{text}') || isTextParsedByShell([findProgram(program, environment) ?? program, ...args])) {
    return createUnavailable(messages.shellInjection({ key }), messages.shellInjectionFix({ placeholder: '{text}' }))
  }
  return probeProgram([program], program, environment, (path) => createImplementation(path, args))
}
