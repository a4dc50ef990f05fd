import { existsSync } from 'node:fs'
import { join } from 'node:path'

export const SSH_HOSTS_FILE_NAME = 'ssh-hosts.json'

/** Without the file, no other module of this directory is loaded. */
export const hasHostsFile = (home: string): boolean => existsSync(join(home, SSH_HOSTS_FILE_NAME))
