import { resolve } from 'node:path'
import type { ServiceClient } from '../../../common/client.ts'
import { getMessages } from '../../../common/localization.ts'
import type { petService } from '../../../protocol/pet.ts'
import type { RegisterCommands } from '../../cli/command.ts'
import { printJson, printLine } from '../../cli/output.ts'

const messages = getMessages('pet', 'commands')

export const registerPetCommands: RegisterCommands = (program, { paths }) => {
  const withPetService = async <T>(action: (pets: ServiceClient<typeof petService>) => Promise<T>): Promise<T> =>
    (await import('../../cli/with-host.ts')).withHost(paths, (host) =>
      action(host.getService<typeof petService>('pet')),
    )

  const pets = program.command('pets').description(messages.pets())
  pets
    .command('list', { isDefault: true })
    .description(messages.list())
    .option('--json', messages.json())
    .action(async ({ json }: { json?: boolean }) => {
      const [{ createPackLibrary }, { readSettings }] = await Promise.all([
        import('./stores.ts'),
        import('../../core/settings/settings-file.ts'),
      ])
      const selectedKey = readSettings(paths).pet.pack
      const rows = (await createPackLibrary(paths).list()).map((pack) => ({
        key: pack.key,
        name: 'errorMessage' in pack ? null : pack.displayName,
        chosen: pack.key === selectedKey,
        problem: 'errorMessage' in pack ? pack.errorMessage : null,
      }))
      if (json) return printJson(rows)
      const keyWidth = Math.max(...rows.map((row) => row.key.length))
      for (const row of rows)
        printLine(`${row.chosen ? '*' : ' '} ${row.key.padEnd(keyWidth)}  ${row.name ?? row.problem}`)
    })
  pets
    .command('add <path>')
    .description(messages.add())
    .action(async (path: string) =>
      printLine((await withPetService((service) => service.call('add', { path: resolve(path) }))).key),
    )
  for (const command of ['use', 'remove'] as const) {
    pets
      .command(`${command} <key>`)
      .description(messages[command]())
      .action((key: string) => withPetService((service) => service.call(command, { key })))
  }
}
