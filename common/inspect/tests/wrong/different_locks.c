int main(void) {
  int count = 0;
#pragma omp parallel sections
  {
#pragma omp critical(one)
    count++;
#pragma omp section
#pragma omp critical(another)
    count++; // expect: race count
  }
}
