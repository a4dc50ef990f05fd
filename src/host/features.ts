import type { CheckResult } from '../protocol/doctor.ts'
import type { Feature, HostCore } from './core/core.ts'
import { createAttachments } from './features/attachments/feature.ts'
import { createCapture } from './features/capture/feature.ts'
import { createChat } from './features/chat/feature.ts'
import { createConnectors } from './features/connectors/feature.ts'
import { readConnector } from './features/connectors/store.ts'
import { createHistoryFeature, type HistoryFeature } from './features/history/feature.ts'
import { createLinesFeature } from './features/lines/feature.ts'
import { createMeeting } from './features/meeting/feature.ts'
import { createPet } from './features/pet/feature.ts'
import { createPhoneFeature } from './features/phone/feature.ts'
import { createQuickAsk } from './features/quick-ask/feature.ts'
import { createScheduleFeature } from './features/schedule/feature.ts'
import { createSessions } from './features/sessions/feature.ts'
import { createStorage } from './features/storage/feature.ts'
import { createTerminal } from './features/terminal/feature.ts'
import { createUsage } from './features/usage/feature.ts'
import { createVaultFeature } from './features/vault/feature.ts'
import { createVoiceFeature } from './features/voice/feature.ts'
import { createWelcome } from './features/welcome/feature.ts'
import { createStartAtLogin } from './launch/start-at-login.ts'

/** Creates every feature, passing each the interfaces that it needs of the others. They start in the order returned. */
export function createFeatures(core: HostCore): Feature[] {
  const attachments = createAttachments(core)
  const chat = createChat(core, { attachments })
  const quickAsk = createQuickAsk(core, { chat })
  const pet = createPet(core)
  const terminal = createTerminal(core, { chat })
  const sessions = createSessions(core, { terminal, listPastProjects: () => history.listProjects() })
  const connectors = createConnectors(core, { chat })
  const voice = createVoiceFeature(core, { chat, readConnector })
  const lines = createLinesFeature(core, { voice })
  const phone = createPhoneFeature(core, { voice, lines })
  const schedule = createScheduleFeature(core, { chat })
  const history: HistoryFeature = createHistoryFeature(core, {
    chat,
    sessions: sessions.getLocalSessions('claude'),
    attachments,
    schedule,
  })
  const vault = createVaultFeature(core)
  const checkClaude = async (): Promise<CheckResult[]> => (await import('./features/chat/checks.ts')).checkClaude()
  return [
    chat,
    pet,
    sessions,
    createUsage(core, sessions),
    attachments,
    quickAsk,
    createCapture(core, { attachments, quickAsk }),
    createMeeting(core, { chat, sessions, voice }),
    connectors,
    voice,
    lines,
    phone,
    history,
    vault,
    createStorage(core, { attachments, vault }),
    schedule,
    terminal,
    createStartAtLogin(core),
    createWelcome(core, { sessions, terminal, checkClaude }),
  ]
}
