import type { Paths } from '../platform/paths.ts'
import type { CheckResult } from '../protocol/doctor.ts'
import type { CheckProvider } from './core/checks.ts'
import { checkSettings } from './core/settings/checks.ts'
import { checkChat } from './features/chat/checks.ts'
import { checkConnectors } from './features/connectors/checks.ts'
import { readConnector } from './features/connectors/store.ts'
import { runChecks } from './features/doctor/run-checks.ts'
import { checkHistory } from './features/history/checks.ts'
import { checkLines } from './features/lines/checks.ts'
import { checkPet } from './features/pet/checks.ts'
import { checkPhone } from './features/phone/checks.ts'
import { checkSchedule } from './features/schedule/checks.ts'
import { checkSessions, checkSshHosts } from './features/sessions/checks.ts'
import { checkTerminal } from './features/terminal/checks.ts'
import { checkVault } from './features/vault/checks.ts'
import { canTranscribe, checkVoice } from './features/voice/checks.ts'
import { checkShell } from './launch/checks.ts'
import { checkHost } from './launch/host-checks.ts'

/** The providers of `bori doctor`, in output order. Import this module lazily, since it loads all of them. */
const CHECK_PROVIDERS: Record<string, CheckProvider> = {
  host: checkHost,
  settings: checkSettings,
  chat: checkChat,
  connectors: checkConnectors,
  lines: (paths, settings) => checkLines(paths, settings, () => canTranscribe(paths, settings)),
  history: checkHistory,
  vault: checkVault,
  pet: checkPet,
  phone: checkPhone,
  schedule: checkSchedule,
  sessions: checkSessions,
  ssh: checkSshHosts,
  terminal: checkTerminal,
  voice: (paths, settings) => checkVoice(paths, settings, readConnector),
  shell: checkShell,
}

export const runAllChecks = (paths: Paths): Promise<CheckResult[]> => runChecks(paths, CHECK_PROVIDERS)
