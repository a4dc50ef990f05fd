// The entry point of the host process under the NW.js shell.
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { disposeAsync } from '../common/disposable.ts'
import { describeError } from '../common/errors.ts'
import { resolvePaths } from '../platform/paths.ts'
import { petMoodService } from '../protocol/pet-mood.ts'
import { type Host, openHost } from './host.ts'
import { importLoginEnvironment } from './launch/login-environment.ts'
import { ShellChannel } from './launch/shell-channel.ts'
import { installCrashHandlers, installSignalHandlers } from './launch/signals.ts'
import { UnattendedApp } from './launch/unattended-app.ts'

/** Features start this long after the pet's page connects, and after `max` at the latest, so the pet renders first. */
const STARTUP_DELAY_MS = { afterPetConnected: 250, max: 3000 }

const shell = new ShellChannel()

function waitUntilPetConnected({ core: { services } }: Host): Promise<void> {
  return new Promise((resolve) =>
    services.clientsChanged.on(() => services.hasPageSubscriber(petMoodService) && resolve()),
  )
}

async function runHost(): Promise<void> {
  await importLoginEnvironment()
  const paths = resolvePaths()
  let host = await openHost({ paths, shell })
  if (!host) {
    const { raiseOrOpenHost } = await import('./launch/second-start.ts')
    host = await raiseOrOpenHost(paths, () => openHost({ paths, shell }))
  }
  if (!host) return
  installCrashHandlers(host.core.log)
  const closeHost = (): Promise<void> => disposeAsync(host)
  installSignalHandlers(closeHost)
  const unattendedApp = UnattendedApp.fromArgv(process.argv)
  unattendedApp?.watch(host)
  await Promise.race([shell.open(closeHost), host.closed])
  const startupDelay = Promise.race([
    waitUntilPetConnected(host).then(() => sleep(STARTUP_DELAY_MS.afterPetConnected)),
    sleep(STARTUP_DELAY_MS.max),
  ])
  if (await Promise.race([startupDelay.then(() => true), host.closed])) {
    host.core.desktop.openBubbles()
    const started = host.start()
    if (process.env.BORI_SELF_TEST) (await import('./self-test/service.ts')).provideSelfTest(host.core, started)
  }
  await host.closed
  unattendedApp?.cleanUp(paths)
}

const quitShell = (error?: string): void => shell.send({ type: 'quit', error }, () => process.exit(0))

// The host is mostly idle, so a small heap matters more than garbage collection time.
setFlagsFromString('--optimize-for-size')
runHost().then(
  () => quitShell(),
  (error) => quitShell(describeError(error).message),
)
