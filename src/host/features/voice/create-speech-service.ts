import { join } from 'node:path'
import { z } from 'zod'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { VoiceSettings } from '../../../protocol/settings/voice.ts'
import { SpeechService } from '../../../voice/speech-service.ts'

/** Returns the MCP server configuration of the enabled connector `name`, or undefined. */
export type ConnectorReader = (paths: Paths, name: string) => unknown

const keysSchema = z.object({ openai: z.string().optional() })

/** API keys are stored outside `settings.json`, which users share and which is sent to pages. */
export function createAudioKeyStore({ home }: Paths): JsonStore<typeof keysSchema> {
  return new JsonStore(join(home, 'audio-keys.json'), 1, keysSchema)
}

/**
 * Returns the configuration of the connector or user-scoped Claude Code MCP server `name`. Returns undefined if a file
 * is malformed.
 */
function findMcpServer(paths: Paths, name: string, readConnector?: ConnectorReader): unknown {
  try {
    return readConnector?.(paths, name) ?? JSON.parse(readTextIfPresent(paths.claudeState) ?? '{}').mcpServers?.[name]
  } catch {
    return undefined
  }
}

/** Spawns no process before first use. `readConnector` is needed only for speech synthesis. */
export function createSpeechService(
  paths: Paths,
  getSettings: () => VoiceSettings,
  readConnector?: ConnectorReader,
): SpeechService {
  return new SpeechService({
    paths,
    getSettings,
    getEnvironment: () => process.env,
    getOpenaiKey: () => createAudioKeyStore(paths).read().openai,
    findMcpServer: (name) => findMcpServer(paths, name, readConnector),
  })
}
