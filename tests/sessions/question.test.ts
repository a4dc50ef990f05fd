import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { endsWithQuestion } from '../../src/session/agents/question.ts'

test.for([
  'Should I also update the tests?',
  'Done.\n\n**Want me to commit this?**',
  'Which do you prefer? I lean towards the second.',
  'Which approach should I take?\n\n1. Patch the parser\n2. Replace it\n   with a library',
  'Two questions before I start:\n\n1. Is the API public?\n2. Tell me the deadline.',
  'Should I run this?\n\n```sh\nrm -r build\n```',
  'How should I proceed?\n\n**A.** Revert\n\n**B.** Fix forward',
  'Let me know which option you prefer.',
  'Please confirm that I may drop the table.',
  'Shall I use `a ?? b` here? 🙂',
  '이대로 진행할까요?',
  '테스트도 같이 고칠까요',
  '새로 만들까요.',
  '다른 브랜치도 쓰시나요',
  '어느 쪽이 좋으세요？\n\n- 지금 배포\n- 내일 배포',
  '둘 중에 어떤 방식으로 할지 알려 주세요.',
  '원하시는 항목을 선택해 주세요.',
  '마이그레이션을 실행해도 되겠습니까'.normalize('NFD'),
  'Is this right?\r\n',
])('asks: %s', (reply) => expect(endsWithQuestion(reply)).toBe(true))

test.for([
  '',
  'All 12 tests pass.',
  'Why did it fail? The cache was stale.\n\nI cleared it, and the build passes.',
  'I changed it to:\n\n```ts\nconst name = user?.name ? a : b // why?\n```',
  'The pattern is now `colou?r?`.',
  'See https://example.com/search?q=cart?',
  'The dialog now says "Delete this file?"',
  'Done.\n\n> Are you sure?',
  '## What changed?\n\n- The parser\n- Its tests',
  'Let me know if you need anything else.',
  'Is there anything else I can help with?',
  'Let me know what you think.',
  '수정했어요. 테스트도 모두 통과해요.',
  '더 필요한 게 있으면 알려 주세요.',
  '수정을 마쳤습니다. 더 도와드릴 일이 있을까요?',
  '이제 빌드가 정상적으로 끝나요.',
  '남은 경고는 하나요.',
  '캐시를 지웠으니까요.',
  '가끔 오류가 나요.',
])('does not ask: %s', (reply) => expect(endsWithQuestion(reply)).toBe(false))

test('a closing statement cancels any earlier question', async () => {
  const markdown = fc
    .array(fc.constantFrom('?', '\n', '- ', '`', '할까요', ' ', 'why', '# ', '>'))
    .map((parts) => parts.join(''))
  await fc.assert(
    fc.property(
      markdown,
      (text) => !endsWithQuestion(`${text}\n\nThe build passes.`) && endsWithQuestion(`${text}\n\nShip it?`),
    ),
    { seed: 15 },
  )
})
