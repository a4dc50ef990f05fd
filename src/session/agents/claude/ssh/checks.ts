import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorMessage } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import type { Paths } from '../../../../platform/paths.ts'
import type { CheckResult } from '../../../../protocol/doctor.ts'
import { listHosts } from './host-list.ts'
import { probeHost } from './installation.ts'

const messages = getMessages('ssh', 'checks')

async function checkHost(paths: Paths, host: string): Promise<CheckResult> {
  const createResult = (ok: boolean, detail: string): CheckResult => ({
    name: 'ssh',
    ok,
    detail,
    fix: ok ? '' : messages.reconnect({ host }),
  })
  try {
    const { isInstalled, hasTunnel } = await probeHost(host)
    if (!isInstalled) return createResult(false, messages.notInstalled({ host }))
    if (hasTunnel) return createResult(true, messages.online({ host }))
    const isPetRunning = existsSync(join(paths.run, 'hooks.curl'))
    return createResult(!isPetRunning, (isPetRunning ? messages.offline : messages.ready)({ host }))
  } catch (error) {
    return createResult(false, getErrorMessage(error))
  }
}

export function checkHosts(paths: Paths): Promise<CheckResult[]> {
  return Promise.all(listHosts(paths.home).map((host) => checkHost(paths, host)))
}
