import { accessSync, constants, existsSync } from 'node:fs'
import { describeCause } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { Paths } from '../../platform/paths.ts'
import { isRunning } from '../../platform/processes.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import { connectToHost } from '../cli/connect-host.ts'
import { getAddressPath, readAddress } from '../core/server/address.ts'
import { getHomeWriteError } from '../core/server/home.ts'
import { getLockPath, getLockState } from '../core/server/lock.ts'

const messages = getMessages('host', 'hostChecks')

const RESPONSE_TIMEOUT_MS = 5000

async function probeHost(paths: Paths): Promise<Omit<CheckResult, 'name' | 'ok'>> {
  const address = readAddress(paths)
  const pid = String(address?.pid)
  const lockPath = getLockPath(paths)
  try {
    const client = address && isRunning(address) ? await connectToHost(address, RESPONSE_TIMEOUT_MS) : undefined
    client?.close()
    if (client) return { detail: messages.running({ pid }), fix: '' }
  } catch {
    return { detail: messages.unresponsive({ pid }), fix: messages.quit(), isEssential: true }
  }
  const lockState = getLockState(paths)
  if (lockState === 'held') return { detail: messages.unreachable({ path: lockPath }), fix: messages.quit() }
  try {
    if (existsSync(lockPath)) accessSync(lockPath, constants.R_OK | constants.W_OK)
  } catch (error) {
    return {
      detail: messages.inaccessible({ path: lockPath, cause: describeCause(error) }),
      fix: messages.remove(),
      isEssential: true,
    }
  }
  if (lockState === 'damaged') return { detail: messages.damaged({ path: lockPath }), fix: messages.start() }
  const path = getAddressPath(paths)
  return !address && existsSync(path)
    ? { detail: messages.damaged({ path }), fix: messages.start() }
    : { detail: messages.notRunning(), fix: '' }
}

export async function checkHost(paths: Paths): Promise<CheckResult[]> {
  const homeError = getHomeWriteError(paths)
  const host = await probeHost(paths)
  return [
    { name: 'home', ok: !homeError, detail: paths.home, fix: '', isEssential: true, ...homeError },
    { name: 'host', ok: host.fix === '', ...host },
  ]
}
