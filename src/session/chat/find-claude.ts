import { homedir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import which from 'which'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { getPackagePath } from '../../platform/paths.ts'

const messages = getMessages('chat', 'findClaude')

/**
 * Returns the path of `claude` from BORI_CLAUDE, else PATH, else its default install directories. Throws a UserError if
 * it is not found.
 */
export function findClaude(environment: NodeJS.ProcessEnv = process.env): string {
  const configuredPath = environment.BORI_CLAUDE
  const homeDirectory = environment.HOME ?? homedir()
  const installDirectories = configuredPath
    ? []
    : [join(homeDirectory, '.local', 'bin'), join(homeDirectory, '.claude', 'local')]
  // `npm start` puts the `devDependencies` copy first on PATH. It is sorted last, as a fallback.
  const directories = [...(environment.PATH ?? '').split(delimiter), ...installDirectories].filter(Boolean)
  const getSortRank = (directory: string): number => Number(directory === getPackagePath('node_modules', '.bin'))
  const path = directories.sort((a, b) => getSortRank(a) - getSortRank(b)).join(delimiter)
  const executablePath = which.sync(configuredPath || 'claude', { path, nothrow: true })
  if (executablePath) return resolve(executablePath)
  throw new UserError(
    configuredPath ? messages.invalidPath({ path: configuredPath }) : messages.notInstalled(),
    'not_installed',
  )
}
