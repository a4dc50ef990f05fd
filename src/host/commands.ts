import type { RegisterCommands } from './cli/command.ts'
import { registerChatCommands } from './features/chat/commands.ts'
import { registerDoctorCommands } from './features/doctor/commands.ts'
import { registerHistoryCommands } from './features/history/commands.ts'
import { registerPetCommands } from './features/pet/commands.ts'
import { registerPhoneCommands } from './features/phone/commands.ts'
import { registerScheduleCommands } from './features/schedule/commands.ts'
import { registerSessionCommands } from './features/sessions/commands.ts'
import { registerUsageCommands } from './features/usage/commands.ts'
import { registerVoiceCommands } from './features/voice/commands.ts'
import { registerLaunchCommands } from './launch/commands.ts'

/** The commands of `bori`, in the order of `bori --help`. */
export const COMMAND_REGISTRARS: RegisterCommands[] = [
  registerChatCommands,
  (program, context) =>
    registerDoctorCommands(program, context, {
      runChecks: async (paths) => (await import('./checks.ts')).runAllChecks(paths),
      runSelfTest: async (paths, options) => (await import('./self-test/command.ts')).runSelfTest(paths, options),
    }),
  registerLaunchCommands,
  registerHistoryCommands,
  registerPetCommands,
  registerPhoneCommands,
  registerScheduleCommands,
  registerSessionCommands,
  (program, context) =>
    registerUsageCommands(program, context, async (paths) =>
      (await import('./features/sessions/create-monitor.ts')).createCommandMonitor(paths),
    ),
  registerVoiceCommands,
]
