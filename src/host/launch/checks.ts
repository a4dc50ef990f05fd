import { getMessages } from '../../common/localization.ts'
import type { CheckProvider } from '../core/checks.ts'
import { findRuntime, getDisplayError } from './runtime.ts'

const messages = getMessages('host', 'launchChecks')

export const checkShell: CheckProvider = async (paths) => {
  const runtime = findRuntime(paths.cache)
  const displayError = getDisplayError()
  return [
    'program' in runtime
      ? { name: 'runtime', ok: true, detail: runtime.program, fix: '' }
      : { name: 'runtime', ok: false, detail: runtime.errorMessage, fix: messages.useBrowser() },
    {
      name: 'display',
      ok: !displayError,
      detail: displayError ?? messages.display(),
      fix: displayError ? messages.getDisplay() : '',
    },
  ]
}
