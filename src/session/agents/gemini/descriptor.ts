import { join } from 'node:path'
import { getMessages } from '../../../common/localization.ts'
import { type AgentDescriptor, getHomePath } from '../descriptor.ts'

export const geminiDescriptor: AgentDescriptor = {
  id: 'gemini',
  displayName: 'Gemini CLI',
  mark: 'Ge',
  testedVersion: '0.74.1',
  resumePrefix: 'gemini --resume ',
  headlessArgument: /^(?:-p|--prompt)(?:=|$)/,
  getNextStep: () => getMessages('agents', 'gemini').nextStep(),
  getDirectory: (paths) => join(paths.homeVariables.GEMINI_CLI_HOME || getHomePath(paths), '.gemini'),
}
