/* Keys, and the words that networks sort in their place.
 *
 * A key's code is an integer whose order is the job's, with the key's bits at its top. Floats go through it as
 * integers, so NaNs and denormals are safe on any device. In a stable job a word also holds the key's position,
 * which breaks ties: in the low 16 bits of a narrow key's code, or else beside the code. */

#define UCODE_BITS (8 * sizeof(UCODE))
#define SHIFT (UCODE_BITS - 8 * sizeof(KEY))
#define AT_TOP(bits) ((CODE)((UCODE)(bits) << SHIFT))
#define KEY_MASK AT_TOP(-1)

/* Of a float, in its own width. */
#define SIGN_BIT ((UCODE)((UCODE)1 << (8 * sizeof(KEY) - 1)))
#define FRACTION_MASK ((UCODE)(((UCODE)1 << FRACTION_BITS) - 1))
#define INFINITY_BITS ((UCODE)(SIGN_BIT - 1 - FRACTION_MASK))
#define NAN_BITS ((UCODE)(INFINITY_BITS + FRACTION_MASK / 2 + 1))

#define IS_FLOAT (FRACTION_BITS > 0)
#define NO_KEY ((KEY)(IS_FLOAT ? NAN_BITS : 0))

/* No key's code is greater, and a real key wins a tie with it by its position. */
#define PADDING (IS_UNSIGNED ? KEY_MASK : AT_TOP(SIGN_BIT - 1))

/* A stable code forgets a zero's sign and a NaN's payload, so such keys are fetched by their positions. */
#define GATHERS_KEYS (IS_FLOAT && STABLE)

typedef VECTOR(KEY) keys;
typedef VECTOR(CODE) codes;
typedef VECTOR(UCODE) ucodes;
typedef VECTOR(POSITION) positions;

/* Makes negative floats ascend. It is its own inverse. */
INLINE codes flip_negatives(codes bits)
{
    return bits ^ (bits >> (CODE)(UCODE_BITS - 1) & AT_TOP(SIGN_BIT - 1));
}

INLINE codes encode(keys key)
{
    codes code = CONVERT(CODE, key) << (CODE)SHIFT;
#if GATHERS_KEYS
    const codes magnitude = code & AT_TOP(SIGN_BIT - 1);
    code = magnitude > AT_TOP(INFINITY_BITS) ? (codes)AT_TOP(NAN_BITS) : code < (CODE)0 ? -magnitude : magnitude;
#elif IS_FLOAT
    /* The negative NaNs are now lowest; the subtraction wraps exactly those round to the top. */
    code = AS(CODE, AS(UCODE, flip_negatives(code)) - (UCODE)AT_TOP(FRACTION_MASK));
#endif
    return DESCENDING ? code ^ KEY_MASK : code;
}

/* Not for GATHERS_KEYS. */
INLINE keys decode(codes code)
{
    code = DESCENDING ? code ^ KEY_MASK : code;
#if IS_FLOAT
    code = flip_negatives(AS(CODE, AS(UCODE, code) + (UCODE)AT_TOP(FRACTION_MASK)));
#endif
    return CONVERT(KEY, code >> (CODE)SHIFT);
}

typedef struct {
    codes code;
#if PAIRED
    positions position;
#endif
} word;

INLINE word make_word(codes code, uint position)
{
#if PAIRED
    const word made = {code, (positions)(POSITION)position};
#else
    const word made = {STABLE ? code | (CODE)position : code};
#endif
    return made;
}

#if STABLE
INLINE positions position_of(word of)
{
#if PAIRED
    return of.position;
#else
    return AS(POSITION, of.code & (CODE)0xFFFF);
#endif
}
#endif

#if !PAIRED
#define PRECEDES(a, b) ((a).code < (b).code)
#elif LANES == 1 && CODE_SIZE == 4 && HAS_INT64
/* A GPU compares two registers with a carry. */
#define PRECEDES(a, b) (upsample((a).code, (uint)(a).position) < upsample((b).code, (uint)(b).position))
#else
#define PRECEDES(a, b) (((a).code < (b).code) | (((a).code == (b).code) & ((a).position < (b).position)))
#endif

/* Leaves the lesser word in `low` and the greater in `high`. */
INLINE void order(word *low, word *high)
{
    const word a = *low, b = *high;
#if PAIRED
    const positions swap = PRECEDES(b, a);
    low->position = swap ? b.position : a.position;
    high->position = swap ? a.position : b.position;
#endif
#if PAIRED && CODE_SIZE == 8
    low->code = swap ? b.code : a.code;
    high->code = swap ? a.code : b.code;
#else
    /* Intel's CPU compiler crashes on long scalar networks of the built-in min and max. */
    low->code = a.code < b.code ? a.code : b.code;
    high->code = a.code < b.code ? b.code : a.code;
#endif
}

/* The comparators of the generated networks. The compiler drops the half that MIN and MAX leave unused. */
#define CE(low, high) order(&wire[low], &wire[high])
#define MIN CE
#define MAX CE
