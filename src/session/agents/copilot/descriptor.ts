import { getMessages } from '../../../common/localization.ts'
import { type AgentDescriptor, getHomePath } from '../descriptor.ts'

export const copilotDescriptor: AgentDescriptor = {
  id: 'copilot',
  displayName: 'Copilot CLI',
  mark: 'Cp',
  testedVersion: '1.0.102',
  resumePrefix: 'copilot --resume=',
  headlessArgument: /^(?:-p|--prompt)(?:=|$)/,
  getNextStep: () => getMessages('agents', 'copilot').nextStep(),
  getDirectory: (paths) => paths.homeVariables.COPILOT_HOME || getHomePath(paths, '.copilot'),
}
