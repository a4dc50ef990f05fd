import { execFileSync } from 'node:child_process'
import type { WindowsSandbox } from './sandbox.ts'

/** Returns the variables with which a Windows process downloads through this computer's registry and proxy. */
export function getNetworkVariables({ toWindowsPath }: WindowsSandbox) {
  const { HTTPS_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS } = process.env
  return {
    HTTPS_PROXY,
    NO_PROXY,
    NODE_EXTRA_CA_CERTS: NODE_EXTRA_CA_CERTS && toWindowsPath(NODE_EXTRA_CA_CERTS),
    npm_config_registry: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
  }
}
