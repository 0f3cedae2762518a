int table[8];
#pragma omp declare target link(table)
#pragma omp declare target
static int first(void) {
  return table[0]; // expect: unmapped-access table
}
#pragma omp end declare target

int main(void) {
  int x = 0;
#pragma omp target map(x)
  x = first();
}
