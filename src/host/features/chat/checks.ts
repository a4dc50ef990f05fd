import { tmpdir } from 'node:os'
import { z } from 'zod'
import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { runProgram } from '../../../platform/child-process.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import { isSupportedVersion, MINIMUM_CLAUDE_VERSION } from '../../../session/chat/claude-version.ts'
import { findClaude } from '../../../session/chat/find-claude.ts'
import { createClaudeEnvironment } from '../../../session/chat/launch.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { createChatFile } from './chat-store.ts'

const messages = getMessages('chat', 'checks')

const statusSchema = z.object({ loggedIn: z.literal(true), authMethod: z.string().catch('claude') })

function checkChatFile(home: string): CheckResult[] {
  try {
    createChatFile(home).read()
    return []
  } catch (error) {
    return [{ name: 'chat', ok: false, detail: getErrorMessage(error), fix: messages.moveChatFile() }]
  }
}

export const checkChat: CheckProvider = async (paths) => [...(await checkClaude()), ...checkChatFile(paths.home)]

/** Returns the `claude` check and, if that passes, the `sign-in` check. */
export async function checkClaude(): Promise<CheckResult[]> {
  const createFailedResult = (detail: string, fix = messages.install()): CheckResult[] => [
    { name: 'claude', ok: false, detail, fix, isEssential: true },
  ]
  let program: string
  try {
    program = findClaude()
  } catch (error) {
    return createFailedResult(getErrorMessage(error))
  }
  const runClaude = (...args: string[]): ReturnType<typeof runProgram> =>
    runProgram(program, args, { env: createClaudeEnvironment(), cwd: tmpdir(), timeoutMs: 30_000 }).catch((error) => ({
      code: null,
      stdout: Buffer.alloc(0),
      stderr: getErrorMessage(error),
    }))
  const [version, status] = await Promise.all([runClaude('--version'), runClaude('auth', 'status')])
  if (version.code !== 0)
    return createFailedResult(messages.cannotRun({ program, cause: version.stderr.trim().split('\n')[0] ?? '' }))
  const versionText = String(version.stdout).trim()
  if (!isSupportedVersion(versionText)) {
    return createFailedResult(
      messages.unsupportedVersion({ program, version: versionText, minimum: MINIMUM_CLAUDE_VERSION }),
      messages.update(),
    )
  }
  const account = await Promise.resolve(String(status.stdout))
    .then((json) => statusSchema.parse(JSON.parse(json)))
    .catch(() => undefined)
  const detail = account ? messages.signedIn({ method: account.authMethod }) : messages.signedOut()
  return [
    { name: 'claude', ok: true, detail: `${versionText}, ${program}`, fix: '', isEssential: true },
    { name: 'sign-in', ok: Boolean(account), detail, fix: account ? '' : messages.signIn(), isEssential: true },
  ]
}
