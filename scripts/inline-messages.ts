import { resolve } from 'node:path'
import type { Plugin } from 'vite'
import { getMessageTables } from '../src/common/localization.ts'

const GET_MESSAGES_CALL = /\bgetMessages\(\s*'(\w+)',\s*'(\w+)',?\s*\)/g

/** Replaces each `getMessages` call with its tables, so that a bundle holds only the messages of its own code. */
export function inlineMessages(): Plugin {
  const importLine = `import { createMessages } from ${JSON.stringify(resolve('src/common/localization.ts'))}\n`
  return {
    name: 'inline-messages',
    enforce: 'pre',
    transform: {
      filter: { id: { include: /\.ts$/, exclude: /node_modules/ }, code: 'getMessages(' },
      handler: (code) =>
        importLine +
        code.replace(
          GET_MESSAGES_CALL,
          (_, feature, table) => `createMessages(${JSON.stringify(getMessageTables(feature, table))})`,
        ),
    },
  }
}
