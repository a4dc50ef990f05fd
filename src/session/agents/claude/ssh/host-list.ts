import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { JsonStore } from '../../../../platform/store.ts'
import { SSH_HOSTS_FILE_NAME } from './hosts-file.ts'

const messages = getMessages('ssh', 'errors')

/** Excludes an option, shell syntax that a ProxyCommand would expand, and the slash of a session key. */
const hostSchema = z.string().regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.@:+-]{0,254}$/u)

const openStore = (home: string) =>
  new JsonStore(join(home, SSH_HOSTS_FILE_NAME), 1, z.object({ hosts: z.array(hostSchema).default([]) }))

export function validateHost(host: string): void {
  if (!hostSchema.safeParse(host).success) throw new UserError(messages.invalidHost({ host }), 'usage')
}

export function listHosts(home: string): string[] {
  return openStore(home).read().hosts
}

export function setHostListed(home: string, host: string, isListed: boolean): void {
  const hosts = new Set(listHosts(home))
  if (isListed) hosts.add(host)
  else if (!hosts.delete(host)) return
  if (hosts.size === 0) rmSync(openStore(home).path, { force: true })
  else openStore(home).edit((raw) => ({ ...raw, hosts: [...hosts] }))
}
