import type { ChatCatalog, ChatState } from '../../protocol/chat.ts'

/** `claude` adds a context-size suffix, such as `[1m]`, to an id that the API reports without it. */
const stripSuffix = (modelId: string): string => modelId.replace(/\[.*\]$/, '')

export interface ModelChoices {
  /** Labels by setting value. The empty value is Claude Code's default. */
  labels: Record<string, string>
  selected: string
}

/** Returns the labels of `models`, and selects the one that matches `modelId`. */
export function listModelChoices(
  models: ChatCatalog['models'],
  { model, modelId }: Pick<ChatState, 'model' | 'modelId'>,
  formatDefault: (name?: string) => string,
): ModelChoices {
  const selectableModels = models.filter(({ value }) => value !== 'default')
  const matches = selectableModels.filter(
    ({ resolvedModel }) => modelId && stripSuffix(resolvedModel ?? '') === stripSuffix(modelId),
  )
  const activeModel = matches.find(({ value }) => value === model) ?? matches[0]
  const selected = model && (activeModel?.value ?? modelId ?? model)
  const labels = {
    '': formatDefault(model ? undefined : (activeModel?.displayName ?? modelId)),
    ...Object.fromEntries(selectableModels.map(({ value, displayName }) => [value, displayName])),
  }
  return { labels: selected in labels ? labels : { ...labels, [selected]: selected }, selected }
}
