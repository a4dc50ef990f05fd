import { join } from 'node:path'
import type { Paths } from '../../platform/paths.ts'
import type { ModelScript } from '../../session/scripted/model.ts'

export const CHAT_EXCHANGE = { prompt: 'Self-test: reply.', reply: 'The scripted reply arrived.' }
export const HOOK_PROMPT = 'Self-test: write the file.'

export const getProjectDirectory = ({ home }: Pick<Paths, 'home'>): string => join(home, '..', 'self-test')
/** The file that exists only if Bori's Allow has reached `claude`. */
export const getAllowedFilePath = (paths: Pick<Paths, 'home'>): string =>
  join(getProjectDirectory(paths), 'allowed.txt')

export function createSelfTestScript(paths: Pick<Paths, 'home'>): ModelScript {
  const writeCall = {
    name: 'Write',
    input: { file_path: getAllowedFilePath(paths), content: 'Bori allows this by itself.\n' },
  }
  return ({ text }) => (text.includes(HOOK_PROMPT) ? { tools: [writeCall] } : CHAT_EXCHANGE.reply)
}
