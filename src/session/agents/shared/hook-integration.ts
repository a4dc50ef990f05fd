import { type HookDefinition, HookInstallation } from './hook-installation.ts'
import { powerShellHookScript, shellHookScript } from './hook-scripts.ts'
import { FileIntegration } from './integration.ts'

export function createHookIntegration(
  path: string,
  dataDirectory: string,
  definition: HookDefinition,
): FileIntegration {
  const script = process.platform === 'win32' ? powerShellHookScript : shellHookScript
  return new FileIntegration(new HookInstallation(path, dataDirectory, definition, script), dataDirectory)
}
