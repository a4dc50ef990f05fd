import { type ModelScript, type ScriptedModel, startModelServer } from '../../src/session/scripted/model.ts'

export type * from '../../src/session/scripted/model.ts'

/**
 * The default script, used when no custom script returns a response. `run: COMMAND` calls Bash, `tool: NAME {json}`
 * calls any tool (one call per line, in parallel), a tool result is echoed as `result: …`, and any other text as `echo:
 * …`.
 */
export const echoScript: ModelScript = ({ text, results }) => {
  const tools = [...text.matchAll(/^(?:run: (.+)|tool: (\S+) (.+))$/gm)].map(([, command, name, input]) =>
    command ? { name: 'Bash', input: { command } } : { name: name!, input: JSON.parse(input!) },
  )
  if (tools.length > 0) return { tools }
  return results.length > 0 ? `result: ${results.map((result) => result.text).join(' | ')}` : `echo: ${text}`
}

export const startScriptedModel = async (script?: ModelScript): Promise<ScriptedModel> =>
  Object.assign(await startModelServer(echoScript), { script })
