import which from 'which'

export function findProgram(name: string, environment: NodeJS.ProcessEnv): string | undefined {
  return which.sync(name, { path: environment.PATH ?? environment.Path, nothrow: true }) ?? undefined
}
