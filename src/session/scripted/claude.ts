import { writeFileSync } from 'node:fs'

const API_KEY = 'sk-ant-scripted-model-not-a-real-key'

/** Returns the variables with which `claude` sends requests to `modelUrl` only, and needs no account. */
export function getScriptedClaudeVariables(modelUrl: string): Record<string, string> {
  return {
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  }
}

/** Writes a `.claude.json` to `path` with which interactive `claude` opens `trustedDirectories` without a dialog. */
export function writeScriptedClaudeState(path: string, trustedDirectories: string[]): void {
  // On Windows, `claude` spells these keys with forward slashes.
  const keys = trustedDirectories.map((directory) =>
    process.platform === 'win32' ? directory.replaceAll('\\', '/') : directory,
  )
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(keys.map((key) => [key, { hasTrustDialogAccepted: true }])),
  }
  writeFileSync(path, JSON.stringify(state))
}
