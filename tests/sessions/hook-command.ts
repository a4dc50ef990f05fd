import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { readTextIfPresent } from '../../src/platform/files.ts'
import type { Sandbox } from '../kit/sandbox.ts'

/** Returns the installed shell command for `event`. */
export function getHookCommand(claudeConfig: string, event: string): string {
  const path = join(claudeConfig, 'skills', 'bori-pet', 'hooks', 'hooks.json')
  return JSON.parse(readFileSync(path, 'utf8')).hooks[event][0].hooks[0].command
}

/** Whether a host listens for hooks. With `pid`, only that host counts. */
export function isHookListenerReady(sandbox: Sandbox, pid?: number): boolean {
  return readTextIfPresent(join(sandbox.paths.run, 'hooks.curl'))?.startsWith(pid ? `# 1 ${pid} ` : '#') ?? false
}

/** Runs a hook's command as Claude Code does. */
export function runHookCommand(sandbox: Sandbox, command: string, payload: object, variables = {}) {
  const env = { ...sandbox.env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_ENTRYPOINT: 'cli', ...variables }
  const child = spawn('/bin/sh', ['-c', command], { env })
  child.stdin.on('error', () => {}).end(JSON.stringify(payload))
  return Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [code]]) => ({ code, stdout, stderr }),
  )
}

export function sendHook(sandbox: Sandbox, name: string, payload: object, pid = process.pid) {
  const command = getHookCommand(sandbox.paths.claudeConfig, name)
  return runHookCommand(sandbox, command, { hook_event_name: name, ...payload }, { CLAUDE_PID: String(pid) })
}
