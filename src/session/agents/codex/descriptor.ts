import { getMessages } from '../../../common/localization.ts'
import { type AgentDescriptor, getHomePath } from '../descriptor.ts'

export const codexDescriptor: AgentDescriptor = {
  id: 'codex',
  displayName: 'Codex',
  mark: 'Cx',
  testedVersion: '0.183.0',
  resumePrefix: 'codex resume ',
  getNextStep: () => getMessages('agents', 'codex').nextStep(),
  getDirectory: (paths) => paths.homeVariables.CODEX_HOME || getHomePath(paths, '.codex'),
}
