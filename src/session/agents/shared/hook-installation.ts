import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { editTextFile } from '../../../platform/edit-file.ts'
import { readTextIfPresent, readUserText, writePrivateFile } from '../../../platform/files.ts'
import { getJsonValue, parseJsonDocument } from '../../../platform/json.ts'
import { appendJsonItem, editJson, removeJsonItem } from '../../../platform/json-edit.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { HookScript } from './hook-scripts.ts'
import { getRecordPath, type Installation } from './integration.ts'

const messages = getMessages('agents', 'integration')

const MAX_FILE_MEGABYTES = 4
const EMPTY_OBJECT = '{\n}\n'

const fileSchema = z.looseObject({ hooks: z.record(z.string(), z.unknown()).optional() })
const groupSchema = z.object({ hooks: z.tuple([z.object({ command: z.string() })]) })
/** What the user's file held before the installation: `file`, `/` for its object, `/hooks` and `/hooks/EVENT`. */
const recordSchema = z.object({ existingPaths: z.array(z.string()).default(['file', '/']) })

export interface HookDefinition {
  /** The state to record for each of the agent's hook events. */
  states: Record<string, 'opened' | 'working' | 'waiting' | 'idle' | 'closed'>
  /** Returns the other properties of each hook, which must allow it at least `timeoutSeconds`. */
  getOptions(timeoutSeconds: number): object
}

/**
 * Bori's entries in a JSON file of the user's, of the form `{hooks: {EVENT: [GROUP]}}`. They come last, because an agent
 * may identify a trusted hook by its index. Removing them restores the file's bytes.
 */
export class HookInstallation implements Installation {
  readonly path: string
  readonly #script: HookScript
  readonly #scriptPath: string
  readonly #scriptSource: string
  readonly #record: JsonStore<typeof recordSchema>
  readonly #definition: HookDefinition

  constructor(path: string, dataDirectory: string, definition: HookDefinition, script: HookScript) {
    this.path = path
    this.#script = script
    this.#scriptPath = join(dataDirectory, script.fileName)
    this.#scriptSource = script.createSource(join(dataDirectory, 'sessions'))
    this.#record = new JsonStore(getRecordPath(dataDirectory), 1, recordSchema)
    this.#definition = definition
  }

  readDataDirectory(): string | undefined {
    const [entry] = this.#listEntries(this.#readSource())
    return entry && dirname(entry.scriptPath)
  }

  isCurrent(): boolean {
    return readTextIfPresent(this.#scriptPath) === this.#scriptSource && this.#hasCurrentEntries(this.#readSource())
  }

  write(): void {
    const hasFile = existsSync(this.path)
    writePrivateFile(this.#scriptPath, this.#scriptSource)
    if (this.#hasCurrentEntries(this.#readSource())) return
    if (!hasFile) writePrivateFile(this.path, '')
    editTextFile(this.path, (original) => {
      const isUpdate = this.#listEntries(original).length > 0
      const hasObject = parseJsonDocument(original, { allowComments: true }).root !== undefined
      let source = hasObject ? this.#removeEntries(original) : EMPTY_OBJECT + original
      const { hooks } = this.#parse(source)
      const hookPaths = hooks ? ['/hooks', ...Object.keys(hooks).map((event) => `/hooks/${event}`)] : []
      if (!isUpdate)
        this.#record.write({ existingPaths: [...(hasFile ? ['file'] : []), ...(hasObject ? ['/'] : []), ...hookPaths] })
      for (const [event, group] of Object.entries(this.#createGroups())) {
        const groups = hooks?.[event]
        if (groups !== undefined && !Array.isArray(groups))
          this.#rejectFile(messages.notList({ key: `hooks.${event}` }))
        source = groups ? appendJsonItem(source, ['hooks', event], group) : editJson(source, ['hooks', event], [group])
      }
      return source
    })
  }

  remove(): void {
    const { existingPaths } = this.#record.read()
    editTextFile(this.path, (original) => {
      const source = this.#removeEntries(original)
      return !existingPaths.includes('/') && source.startsWith(EMPTY_OBJECT)
        ? source.slice(EMPTY_OBJECT.length)
        : source
    })
    if (!existingPaths.includes('file') && this.#readSource() === '') rmSync(this.path)
  }

  #createGroups(): Record<string, object> {
    const entries = Object.entries(this.#definition.states).map(([event, state]) => {
      const command = this.#script.formatCommand(this.#scriptPath, state)
      return [
        event,
        { hooks: [{ type: 'command', command, ...this.#definition.getOptions(this.#script.timeoutSeconds) }] },
      ]
    })
    return Object.fromEntries(entries)
  }

  #hasCurrentEntries(source: string): boolean {
    const installedGroups = Object.fromEntries(this.#listEntries(source).map(({ event, group }) => [event, group]))
    return isDeepStrictEqual(installedGroups, this.#createGroups())
  }

  /** Also removes each list, and `hooks`, that is left empty and did not exist before. */
  #removeEntries(original: string): string {
    const entries = this.#listEntries(original)
    if (entries.length === 0) return original
    const { existingPaths } = this.#record.read()
    const removeIfEmpty = (source: string, keys: string[], container: unknown): string =>
      Object.keys(container ?? {}).length > 0 || existingPaths.includes(`/${keys.join('/')}`)
        ? source
        : editJson(source, keys, undefined)
    let source = original
    for (const { event, index } of entries.toReversed()) {
      source = removeJsonItem(source, ['hooks', event], index)
      source = removeIfEmpty(source, ['hooks', event], this.#parse(source).hooks?.[event])
    }
    return removeIfEmpty(source, ['hooks'], this.#parse(source).hooks)
  }

  #listEntries(source: string): { event: string; index: number; group: unknown; scriptPath: string }[] {
    return Object.entries(this.#parse(source).hooks ?? {}).flatMap(([event, groups]) =>
      (Array.isArray(groups) ? groups : []).flatMap((group, index) => {
        const scriptPath = this.#findScriptPath(group)
        return scriptPath ? { event, index, group, scriptPath } : []
      }),
    )
  }

  /** Returns the path of the script that `group` runs, if the group is Bori's. */
  #findScriptPath(group: unknown): string | undefined {
    const command = groupSchema.safeParse(group).data?.hooks[0].command
    return command?.includes(this.#script.fileName) ? this.#script.parseCommand(command) : undefined
  }

  #readSource(): string {
    return readUserText(this.path, MAX_FILE_MEGABYTES).text
  }

  #parse(source: string): z.output<typeof fileSchema> {
    const { root, syntaxError } = parseJsonDocument(source, { allowComments: true })
    if (syntaxError) this.#rejectFile(syntaxError)
    const { data } = fileSchema.safeParse(root ? getJsonValue(root) : {})
    return data ?? this.#rejectFile(messages.notObject({ key: 'hooks' }))
  }

  #rejectFile(cause: string): never {
    throw new UserError(messages.invalidFile({ path: this.path, cause }))
  }
}
