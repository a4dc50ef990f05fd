import { getErrorMessage, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'

const messages = getMessages('terminal', 'load')

type PtyLoadError = Pick<CheckResult, 'detail' | 'fix'>

/**
 * Resolves with an error if `node-pty` fails to load. It is an optional dependency, so that Bori installs without a
 * compiler.
 */
export function getPtyLoadError(): Promise<PtyLoadError | undefined> {
  return import('node-pty').then(
    () => undefined,
    (error) => ({
      detail: messages.loadFailed({ cause: getErrorMessage(error).split(/\n| imported from /)[0] ?? '' }),
      fix: messages.install(),
    }),
  )
}

export async function loadTerminalHandoff(): Promise<typeof import('./handoff.ts').runTerminalHandoff> {
  const loadError = await getPtyLoadError()
  if (loadError) throw new UserError(`${loadError.detail} ${loadError.fix}`)
  return (await import('./handoff.ts')).runTerminalHandoff
}
