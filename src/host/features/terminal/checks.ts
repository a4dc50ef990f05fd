import { getMessages } from '../../../common/localization.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { getPtyLoadError } from './load.ts'

const messages = getMessages('terminal', 'checks')

export const checkTerminal: CheckProvider = async () => {
  const loadError = await getPtyLoadError()
  return [{ name: 'terminal', ok: !loadError, detail: messages.ready(), fix: '', ...loadError }]
}
