import { join } from 'node:path'
import which from 'which'
import { getMessages } from '../../../common/localization.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { HookPlugin } from './hooks/plugin.ts'
import { PLUGIN_ID } from './hooks/plugin-id.ts'
import type { ClaudeIntegration } from './integration.ts'
import { readConnectedProfiles } from './profiles.ts'

const messages = getMessages('sessions', 'claudeChecks')

function diagnoseHooks(plugin: HookPlugin, claudeConfig: string): Omit<CheckResult, 'name' | 'ok'> {
  const path = join(claudeConfig, 'settings.json')
  const home = plugin.findOtherHome()
  if (home) return { detail: messages.otherHome({ home }), fix: messages.takeOver() }
  if (plugin.getInstallTime() === undefined) return { detail: messages.notInstalled(), fix: messages.connect() }
  if (!plugin.isCurrent())
    return { detail: messages.outdated({ directory: plugin.directory }), fix: messages.connect() }
  if (process.platform !== 'win32' && !which.sync('curl', { nothrow: true })) {
    return { detail: messages.noCurl(), fix: messages.installCurl() }
  }
  const settings = readTextIfPresent(path) ?? ''
  if (/"disableAllHooks"\s*:\s*true/.test(settings))
    return { detail: messages.disabled({ path }), fix: messages.enable() }
  if (new RegExp(`"${PLUGIN_ID}"\\s*:\\s*false`).test(settings)) {
    return { detail: messages.pluginDisabled({ path }), fix: messages.enablePlugin() }
  }
  return { detail: plugin.directory, fix: '' }
}

/** Returns a row for each profile. Throws if the file of connected profiles in `home` does not parse. */
export function checkProfiles(integration: ClaudeIntegration, home: string): CheckResult[] {
  readConnectedProfiles(home)
  return integration.profiles.map((profile, index) => {
    const { detail, fix } = diagnoseHooks(integration.getPlugin(profile), profile)
    if (index === 0) return { name: 'hooks', ok: fix === '', detail, fix }
    return { name: `hooks (${profile})`, ok: fix === '', detail, fix: fix && `${fix} (CLAUDE_CONFIG_DIR=${profile})` }
  })
}
