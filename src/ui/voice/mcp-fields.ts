import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { VoiceSettings } from '../../protocol/settings/voice.ts'
import { renderTextField } from '../settings/fields.ts'
import { setSetting } from '../settings/service.ts'

const messages = getMessages('voice', 'mcpFields')

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json || '{}')
  } catch {
    throw new UserError(messages.invalidJson({ example: '{"speed": 1.2}' }))
  }
}

const saveArguments = (json: string): unknown => setSetting('audio.tts.mcp.arguments', parseArguments(json))

/** Renders the `audio.tts.mcp` settings fields. */
export function renderMcpFields(mcp: VoiceSettings['tts']['mcp']): unknown {
  return [
    renderTextField('audio.tts.mcp.server', mcp.server, messages.server()),
    renderTextField('audio.tts.mcp.tool', mcp.tool, messages.tool()),
    renderTextField('audio.tts.mcp.textArgument', mcp.textArgument, messages.textArgument()),
    renderTextField(saveArguments, JSON.stringify(mcp.arguments), messages.otherArguments()),
  ]
}
