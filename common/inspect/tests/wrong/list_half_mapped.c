typedef struct Node {
  int value;
  struct Node *next;
} Node;

int main(void) {
  Node last = {2, 0}, first = {1, &last};
  int sum = 0;
#pragma omp target map(first, sum)
  for (const Node *p = &first; p; p = p->next) // the second member is the same mistake
    sum += p->value;                           // expect: unmapped-access p->value
}
