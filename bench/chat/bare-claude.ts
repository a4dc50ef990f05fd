import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { STREAM_ARGUMENTS } from '../../src/session/chat/launch.ts'
import { projectClaudePath, type Sandbox } from '../../tests/kit/sandbox.ts'

/** Spawns `claude -p` without Bori, as the baseline. */
export function spawnBareClaude(sandbox: Sandbox, cwd: string, sessionArguments: string[]) {
  const args = [...STREAM_ARGUMENTS, '--permission-mode', 'default', ...sessionArguments]
  const child = spawn(projectClaudePath, args, { env: sandbox.env, cwd, stdio: ['pipe', 'pipe', 'ignore'] })
  const lines = createInterface({ input: child.stdout })
  const waitForLine = (substring: string) =>
    new Promise<number>((resolve) => {
      const handleLine = (line: string) =>
        line.includes(substring) && lines.off('line', handleLine) && resolve(performance.now())
      lines.on('line', handleLine)
    })
  return {
    /** Resolves after the turn ends, with the timestamp of its first text delta. */
    async runTurn(content: string): Promise<number> {
      const [firstTextAt, turnEnded] = [waitForLine('"text_delta"'), waitForLine('"type":"result"')]
      child.stdin.write(
        `${JSON.stringify({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null })}\n`,
      )
      await turnEnded
      return firstTextAt
    },
    async close() {
      child.stdin.end()
      await once(child, 'exit')
    },
  }
}
