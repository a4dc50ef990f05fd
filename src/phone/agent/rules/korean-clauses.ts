import { combinePatterns } from './patterns.ts'
import { correctKoreanTranscript, findSimilarDigit } from './repair.ts'
import { DIGIT, parseKoreanCardinal, toDigit } from './spoken-numbers.ts'

/** 이번 means both "key two" and "this". Matches the continuations that select the second meaning. */
const DEMONSTRATIVE_SUFFIX =
  /^(달|주|에|해|통화|전화|기회|한|이벤트|행사|요청|신청|광고|문자|안내|분기|시즌|수신거부(요청|신청))/
const NUMBERED_KEY = new RegExp(
  `(?<![{\\d])(\\d\\d|[이삼사오육칠팔구]?십[일이삼사오육칠팔구]?|${DIGIT})번(?!호|째|거로|역)`,
  'g',
)
const BARE_KEY = new RegExp(
  `(?:(?<=면,?|숫자|[는은])${DIGIT}|(?<![{\\d<])\\d\\d?)(?=[을를]?(?:꾹|길게)?(?:눌러|누르|입력|버튼))|(?<=숫자)\\d(?![\\d자개])`,
  'g',
)

const toKey = (name: string): string =>
  name.includes('십') ? parseKoreanCardinal(name) : [...name].map(toDigit).join('')

function markKeys(text: string): string {
  return text
    .replace(/(다시|더)(1|일|한)번(?=더|입력|확인|시도|들|말씀)|(1|한)번더(?!이상|는)/g, '다시')
    .replace(/(우물정자?|샵|[샷삽](?=버튼|키)|샤프|#)#?(버튼|키|표시)?/g, '<#>')
    .replace(/(별표|\*|별(?=버튼|키|모양|을누|을눌))\*?(모양)?(버튼|키|시)?/g, '<*>')
    .replace(new RegExp(`(?<=${DIGIT})[본반범분벌변](?=[을를]?(눌러|누르))`, 'g'), '번')
    .replace(/(?<=[면는은],?)입[원안](?=을?(눌러|누르))/g, '2번')
    .replace(
      /(?<=([면는은]|(?<![가-힣])[예네]|아니[오요]),?)(?![한두세네요])[가-힣](?=번(?!호))/g,
      (syllable) => findSimilarDigit(syllable) ?? syllable,
    )
    .replace(/(?<=^|[가-힣],?)(\d)(?=[.,]([가-힣]|$))|(?<=[면는은],?)(\d)(?=[,.]|$)/g, '$&번')
    .replace(
      /(?<=[면는은],?)일[본반](?!어|여행|상담은|문의|전화|고객|회원|적)|일본(?<!1번.*)(?=[^1]*2번[^1]*$)/g,
      '1번',
    )
    .replace(/아무(버튼|키|번호|숫자)이?나/g, '<1>')
    .replace(NUMBERED_KEY, (match, key: string, index: number, input: string) =>
      key === '이' && DEMONSTRATIVE_SUFFIX.test(input.slice(index + 2)) ? match : `<${toKey(key)}>`,
    )
    .replace(BARE_KEY, (key) => `<${toKey(key)}>`)
}

const CLAUSE_END = combinePatterns(
  /(니다|니까|세요|[십읍]시[오요]|[까나가어아에예네게데]요|해요|(?<!아니)구요)(?!['"]?(라는|라고|란|멘트|만|[가를]나|는,?<|하는|안내[가를]))/,
  /[었았였됐했있없](으며|으니|으나|으므로|지만|고|사오니|는데)/,
  /끊(으|어주)시고|(처리|완료|접수|등록)되어(?!,?[있계야])|(완료|완료됨|실패|센터)[.!]/,
)

/** Removes the spaces from `text`, corrects recognition errors, marks keys as `<1>` and splits it into clauses. */
export function splitKoreanClauses(text: string): string[] {
  const compactText = text.replace(/[^가-힣a-z\d{}#*,.?!]/g, '').replace(/(?<!\d)2(?=번호)/g, '이')
  return markKeys(correctKoreanTranscript(compactText))
    .replace(/(?<!셔서,?|시면|시어|대단히|진심으로)(감사합니다|고맙습니다)/g, '\n$1')
    .replace(new RegExp(CLAUSE_END, 'g'), '$&\n')
    .split(/[\n?]/)
    .map((clause) => clause.replace(/[.!,]+/g, ',').replace(/^,|,$/g, ''))
    .filter(Boolean)
}
