import { commandDescriptionsCatalog } from '../../../common/locales/en/command-descriptions.ts'
import { getMessages, type Messages } from '../../../common/localization.ts'
import type { SlashCommand } from '../../../protocol/chat.ts'

const brainDescriptions: Partial<Messages<string>> = getMessages('commandDescriptions', 'brain')
const builtinDescriptions: Partial<Messages<string>> = getMessages('commandDescriptions', 'builtin')
const shippedPrefixes: Record<string, string | undefined> = commandDescriptionsCatalog.brain

/**
 * Returns a short description in the UI locale for a command of Claude Code's or the brain's. One that the user wrote
 * or edited keeps its own.
 */
export function localizeCommand(command: SlashCommand): SlashCommand {
  const { name, description, builtin } = command
  const isShipped = Object.hasOwn(shippedPrefixes, name) && description.startsWith(shippedPrefixes[name] as string)
  const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
  const describe = isShipped
    ? brainDescriptions[name]
    : builtin && Object.hasOwn(builtinDescriptions, key) && builtinDescriptions[key]
  return describe ? { ...command, description: describe() } : command
}
