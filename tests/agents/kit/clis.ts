import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { mkdtempDisposable, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { codexDescriptor } from '../../../src/session/agents/codex/descriptor.ts'
import { copilotDescriptor } from '../../../src/session/agents/copilot/descriptor.ts'
import { geminiDescriptor } from '../../../src/session/agents/gemini/descriptor.ts'
import { opencodeDescriptor } from '../../../src/session/agents/opencode/descriptor.ts'
import { testCacheDirectory } from '../../kit/cache.ts'
import type { Sandbox } from '../../kit/sandbox.ts'

export type CliId = 'codex' | 'opencode' | 'gemini' | 'copilot'

interface CliDefinition {
  packageName: string
  version: string
  /** Relative to `node_modules`. */
  program: string
  /** The configuration files, relative to the home directory, that select the model at `url` and trust `cwd`. */
  createFiles(url: string, cwd: string): Record<string, string | object>
  createEnvironment(url: string): Record<string, string>
}

export const CLIS: Record<CliId, CliDefinition> = {
  codex: {
    version: codexDescriptor.testedVersion,
    packageName: '@openai/codex',
    program: '.bin/codex',
    createFiles: (url, cwd) => ({
      // The daemon's updater would outlive the daemon.
      '.codex/app-server-daemon/settings.json': { updater: { autoUpdateEnabled: false } },
      '.codex/config.toml': [
        'model = "test-model"',
        'model_provider = "loopback"',
        'approval_policy = "on-request"',
        'sandbox_mode = "read-only"',
        'check_for_update_on_startup = false',
        'features.default_mode_request_user_input = true',
        'analytics.enabled = false',
        'feedback.enabled = false',
        `model_providers.loopback = { name = "loopback", base_url = "${url}/v1", wire_api = "responses" }`,
        `projects.${JSON.stringify(cwd)}.trust_level = "trusted"`,
      ].join('\n'),
    }),
    createEnvironment: () => ({}),
  },
  opencode: {
    version: opencodeDescriptor.testedVersion,
    packageName: 'opencode-ai',
    // The package's own `bin` is filled in by an install script, which is not run.
    program: `opencode-${process.platform}-${process.arch}/bin/opencode`,
    createFiles: (url) => ({
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        model: 'loopback/test-model',
        share: 'disabled',
        permission: { bash: 'ask', edit: 'ask' },
        provider: {
          loopback: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'unused' },
            models: { 'test-model': {} },
          },
        },
      },
    }),
    createEnvironment: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    }),
  },
  gemini: {
    version: geminiDescriptor.testedVersion,
    packageName: '@google/gemini-cli',
    program: '.bin/gemini',
    createFiles: (_url, cwd) => ({
      '.gemini/trustedFolders.json': { [cwd]: 'TRUST_FOLDER' },
      '.gemini/settings.json': {
        model: { name: 'gemini-2.5-flash' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
    }),
    createEnvironment: (url) => ({ GEMINI_API_KEY: 'unused', GOOGLE_GEMINI_BASE_URL: url }),
  },
  copilot: {
    version: copilotDescriptor.testedVersion,
    packageName: '@github/copilot',
    program: '.bin/copilot',
    createFiles: (_url, cwd) => ({ '.copilot/config.json': { trustedFolders: [cwd] } }),
    createEnvironment: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'test-model',
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
    }),
  },
}

export const CLI_IDS = Object.keys(CLIS) as CliId[]

/** Installs the tested version of CLI `id` from npm into the test cache, once. Resolves with the program's path. */
export async function fetchCli(id: CliId) {
  const directory = join(testCacheDirectory, `${id}-${CLIS[id].version}`)
  if (!existsSync(directory)) {
    mkdirSync(testCacheDirectory, { recursive: true })
    await using download = await mkdtempDisposable(join(testCacheDirectory, 'download-'))
    const prefix = join(download.path, id)
    const options = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund']
    await promisify(execFile)('npm', ['install', ...options, `${CLIS[id].packageName}@${CLIS[id].version}`])
    await rename(prefix, directory)
  }
  return join(directory, 'node_modules', CLIS[id].program)
}

/** Puts CLI `id` on the sandbox's PATH, configured for the model at `modelUrl` and trusting `cwd`. */
export async function installCli(sandbox: Sandbox, id: CliId, modelUrl: string, cwd: string) {
  symlinkSync(await fetchCli(id), join(sandbox.createDirectory('bin'), id))
  for (const [name, content] of Object.entries(CLIS[id].createFiles(modelUrl, cwd))) {
    const path = join(sandbox.env.HOME!, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  }
  Object.assign(sandbox.env, CLIS[id].createEnvironment(modelUrl))
}
