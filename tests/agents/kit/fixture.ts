import { execFileSync } from 'node:child_process'
import { existsSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { runBori } from '../../kit/bori.ts'
import { listSandboxProcesses, waitUntil } from '../../kit/processes.ts'
import { createSandbox } from '../../kit/sandbox.ts'
import { type CliId, installCli } from './clis.ts'
import { startAgentModel } from './model.ts'
import { type AgentTerminal, ENTER, openTerminal } from './terminal.ts'

export type AgentFixture = Awaited<ReturnType<typeof createAgentFixture>>

/** Creates a sandbox with the real CLIs `ids`, their scripted model and a Git project. */
export async function createAgentFixture(...ids: CliId[]) {
  const sandbox = await createSandbox()
  const model = await startAgentModel()
  const cwd = sandbox.createDirectory('shop')
  execFileSync('git', ['init', '--quiet', '--initial-branch=main'], { cwd })
  for (const id of ids) await installCli(sandbox, id, model.url, cwd)

  /** Kills the sandbox's processes whose command line matches `pattern`, and waits for them to exit. */
  const killProcesses = (pattern: RegExp) =>
    waitUntil('the processes to exit', () => {
      const processes = listSandboxProcesses(sandbox).filter(({ command }) => pattern.test(command))
      for (const { pid } of processes) Promise.try(() => process.kill(pid, 'SIGKILL')).catch(() => {})
      return processes.length === 0
    })
  sandbox.onClose(async () => {
    // Codex's daemon outlives every terminal, and its socket links to a file outside the sandbox.
    await killProcesses(/./)
    const socketPath = join(sandbox.env.HOME!, '.codex', 'app-server-control', 'app-server-control.sock')
    if (existsSync(socketPath)) rmSync(realpathSync(socketPath))
    model.close()
  })

  return {
    sandbox,
    model,
    cwd,
    killProcesses,
    openTerminal: (command: string) => openTerminal(sandbox, command, cwd),
    runJson: async (...args: string[]) => JSON.parse((await runBori(sandbox, [...args, '--json'])).stdout),
    /** Submits `prompt`, and waits until the model has received it. */
    async submit(terminal: AgentTerminal, prompt: string) {
      const promptCount = model.prompts.length
      terminal.write(`\x1b[200~${prompt}\x1b[201~`)
      await terminal.waitForText(prompt.slice(0, 40))
      await terminal.pressUntil(
        ENTER,
        () => model.prompts.slice(promptCount).some((text) => text.includes(prompt)),
        400,
      )
    },
  }
}
