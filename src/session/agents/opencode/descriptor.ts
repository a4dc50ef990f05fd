import { join } from 'node:path'
import { getMessages } from '../../../common/localization.ts'
import { type AgentDescriptor, getHomePath } from '../descriptor.ts'

export const opencodeDescriptor: AgentDescriptor = {
  id: 'opencode',
  displayName: 'opencode',
  mark: 'Oc',
  testedVersion: '1.19.6',
  resumePrefix: 'opencode -s ',
  headlessArgument: /^run$/,
  getNextStep: () => getMessages('agents', 'opencode').nextStep(),
  getDirectory: (paths) => join(paths.homeVariables.XDG_CONFIG_HOME || getHomePath(paths, '.config'), 'opencode'),
}
