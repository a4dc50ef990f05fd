import { getPackagePath } from '../../../platform/paths.ts'
import { initializeBrainDirectory } from '../../../session/brain.ts'
import type { HostCore } from '../core.ts'
import { getDefaultBrainDirectory } from './directories.ts'

/**
 * Copies the bundled files into a `chat.brain` directory before `claude` first starts there, after the user has trusted
 * it.
 */
export function prepareBrainOnLaunch({ paths, log, assistant }: Pick<HostCore, 'paths' | 'log' | 'assistant'>): void {
  const preparedDirectories = new Set([getDefaultBrainDirectory(paths)])
  assistant.addLaunchExtension(() => {
    try {
      if (!preparedDirectories.has(assistant.brainDirectory))
        initializeBrainDirectory(getPackagePath('brain'), assistant.brainDirectory)
    } catch (error) {
      log('failed to initialize the brain directory', { error })
    }
    preparedDirectories.add(assistant.brainDirectory)
    return {}
  })
}
