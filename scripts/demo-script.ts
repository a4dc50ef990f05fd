import { echoScript, type ModelScript } from '../tests/kit/scripted-model.ts'

const DEMO_REPLIES = {
  en: {
    menu: `This is a **demo**: the real Claude Code is running, but my replies are scripted. Try saying:

- **make a file**, to see a permission bubble
- **ask me**, for a question
- **show code**
- \`run: \` and any command`,
    file: 'I’ll write a small note, if you let me.',
    note: '# Hello\n\nWoof from Bori.\n',
    question: {
      question: 'Which snack should I get?',
      header: 'Snack',
      options: ['Sweet potato', 'Apple', 'Barley biscuit'],
    },
    code: 'Here is how I decide when to nap:',
    done: 'Done!',
    denied: 'All right, I left it alone.',
  },
  ko: {
    menu: `지금은 **데모**예요. 진짜 Claude Code가 실행 중이지만 답변은 미리 정해져 있어요. 이렇게 말해 보세요:

- **파일 만들어 줘**: 권한 말풍선이 떠요
- **질문해 줘**
- **코드 보여 줘**
- \`run: \` 뒤에 아무 명령이나`,
    file: '짧은 메모를 쓸게요. 먼저 허락해 주세요.',
    note: '# 안녕\n\n보리가 남긴 메모예요.\n',
    question: { question: '어떤 간식을 먹을까요?', header: '간식', options: ['고구마', '사과', '보리 과자'] },
    code: '낮잠 잘 때를 이렇게 정해요:',
    done: '다 했어요!',
    denied: '알겠어요. 그대로 둘게요.',
  },
}

const CODE_SAMPLE = "```ts\nfunction nextMove(idle: number) {\n  return idle > 5 ? 'nap' : 'stroll'\n}\n```"

/**
 * Returns the demo's model script, which replies in the language of the last message and writes files to
 * `outputDirectory`.
 */
export function createDemoScript(outputDirectory: string): ModelScript {
  let replies = DEMO_REPLIES.en
  return (turn) => {
    const createReply = (text: string, ...tools: { name: string; input: object }[]) => ({
      text,
      tools,
      wordDelayMs: 35,
    })
    if (turn.results.length > 0)
      return createReply(turn.results.some((result) => result.isError) ? replies.denied : replies.done)
    if (/^(run|tool): /.test(turn.text)) return echoScript(turn)
    replies = /\p{Script=Hangul}/u.test(turn.text) ? DEMO_REPLIES.ko : DEMO_REPLIES.en
    if (/file|파일/i.test(turn.text)) {
      return createReply(replies.file, {
        name: 'Write',
        input: { file_path: `${outputDirectory}/hello.md`, content: replies.note },
      })
    }
    if (/ask|질문/i.test(turn.text)) {
      const options = replies.question.options.map((label) => ({ label, description: '' }))
      return createReply('', {
        name: 'AskUserQuestion',
        input: { questions: [{ ...replies.question, options, multiSelect: false }] },
      })
    }
    return createReply(/code|코드/i.test(turn.text) ? `${replies.code}\n\n${CODE_SAMPLE}` : replies.menu)
  }
}
