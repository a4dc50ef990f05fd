// Runs Bori against a scripted model in a temporary home. Needs no account and does not modify the user's data.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { fetchRuntime, findRuntime } from '../src/host/launch/runtime.ts'
import { resolvePaths } from '../src/platform/paths.ts'
import { boriScriptPath } from '../tests/kit/bori.ts'
import { createSandbox, projectClaudePath } from '../tests/kit/sandbox.ts'
import { createDemoScript } from './demo-script.ts'

const DESKTOP_VARIABLE_PATTERN =
  /^(DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|LANG|LC_\w+|\w+_IM_MODULE|XMODIFIERS)$/

if (!existsSync(projectClaudePath)) {
  console.error('The demo needs the project’s copy of Claude Code. Run `npm rebuild @anthropic-ai/claude-code`.')
  process.exit(1)
}

// The runtime is stored in the user's cache directory, since the demo's home is deleted on exit.
const { cache } = resolvePaths()
const flags = process.argv.slice(2)
if (flags.includes('--fetch-runtime')) await fetchRuntime(cache)
const runtime = findRuntime(cache)

const sandbox = await createSandbox()
sandbox.model.script = createDemoScript(sandbox.createDirectory('notes'))
const desktopEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => DESKTOP_VARIABLE_PATTERN.test(name)),
)
const env = {
  XAUTHORITY: `${process.env.HOME}/.Xauthority`,
  ...sandbox.env,
  ...desktopEnvironment,
  ...('program' in runtime && { BORI_NW: runtime.program }),
  BORI_DEMO: '1',
}
console.error('Demo: the replies are scripted, and everything is thrown away at the end. Press Ctrl-C to stop.')
const bori = spawn(process.execPath, [boriScriptPath, 'start', ...flags.filter((flag) => flag !== '--fetch-runtime')], {
  env,
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => bori.kill())
const [code] = await once(bori, 'exit')
await sandbox.close()
process.exit(code ?? 0)
